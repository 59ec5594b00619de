"""Prose in languages without a pack, written for these tests by a model."""

PROSE = {
    "ar": "افتتحت البلدية مكتبة جديدة في وسط المدينة يوم الأحد، وحضر الحفل عدد كبير من السكان. "
    "تضم المكتبة أكثر من عشرين ألف كتاب، وفيها قاعة خاصة بالأطفال. هل ستبقى مفتوحة في المساء؟ "
    "قال المدير إن ذلك يعتمد على عدد الزوار خلال الأشهر الأولى.",
    "ur": "شہر کے وسط میں اتوار کو ایک نئی لائبریری کھولی گئی، جس میں بیس ہزار سے زیادہ کتابیں "
    "ہیں۔ بچوں کے لیے ایک الگ کمرہ بھی بنایا گیا ہے۔ کیا یہ شام کو بھی کھلی رہے گی؟ منتظم نے "
    "بتایا کہ اس کا فیصلہ آنے والوں کی تعداد دیکھ کر کیا جائے گا۔",
    "fa": "روز یکشنبه کتابخانه‌ای تازه در مرکز شهر باز شد و بسیاری از مردم در مراسم آن شرکت کردند. "
    "این کتابخانه بیش از ۲۰ هزار کتاب دارد و اتاقی هم برای کودکان در نظر گرفته‌اند. مدیر آن "
    "می‌گوید که ساعت کار به شمار مراجعان بستگی خواهد داشت.",
    "he": "ביום ראשון נפתחה ספרייה חדשה במרכז העיר, ותושבים רבים הגיעו לטקס. יש בה יותר מעשרים "
    'אלף ספרים וגם חדר מיוחד לילדים. המנהל, ד"ר לוי, אמר ששעות הפתיחה ייקבעו לפי מספר המבקרים '
    "בחודשים הראשונים.",
    "hi": "रविवार को शहर के बीच में एक नया पुस्तकालय खोला गया, जिसमें बीस हज़ार से अधिक किताबें "
    "हैं। बच्चों के लिए एक अलग कमरा भी बनाया गया है। क्या यह शाम को भी खुला रहेगा? निदेशक ने "
    "बताया कि इसका फ़ैसला आने वालों की संख्या देखकर किया जाएगा।",
    "bn": "রবিবার শহরের মাঝখানে একটি নতুন গ্রন্থাগার খোলা হয়েছে। সেখানে বিশ হাজারের বেশি বই আছে, "
    "আর শিশুদের জন্য আলাদা একটি ঘরও রাখা হয়েছে। পরিচালক জানান, পাঠকের সংখ্যা বাড়লে সন্ধ্যাতেও "
    "এটি খোলা রাখা হবে।",
    "ta": "ஞாயிற்றுக்கிழமை நகரின் மையப்பகுதியில் புதிய நூலகம் ஒன்று திறக்கப்பட்டது. அங்கு "
    "இருபதாயிரத்துக்கும் மேற்பட்ட புத்தகங்கள் வைக்கப்பட்டுள்ளன. வாசகர்களின் எண்ணிக்கை "
    "அதிகரித்தால் மாலையிலும் திறந்திருக்கும் என்று இயக்குநர் தெரிவித்தார்.",
    "ml": "ഞായറാഴ്ച നഗരമധ്യത്തിൽ പുതിയൊരു ഗ്രന്ഥശാല തുറന്നു. ഇരുപതിനായിരത്തിലധികം പുസ്തകങ്ങളാണ് "
    "ഇവിടെ ഒരുക്കിയിരിക്കുന്നത്. വായനക്കാരുടെ എണ്ണം കൂടിയാൽ വൈകുന്നേരങ്ങളിലും "
    "പ്രവർത്തിക്കുമെന്ന് അധികൃതർ അറിയിച്ചു.",
    "th": "เมื่อวันอาทิตย์ที่ผ่านมาเทศบาลได้เปิดห้องสมุดแห่งใหม่ใจกลางเมือง "
    "โดยมีประชาชนมาร่วมงานเป็นจำนวนมาก ห้องสมุดแห่งนี้มีหนังสือกว่า 20,000 เล่ม "
    "และมีห้องอ่านหนังสือสำหรับเด็กโดยเฉพาะ "
    "ผู้อำนวยการกล่าวว่าหากมีผู้มาใช้บริการมากพอก็จะเปิดให้บริการในช่วงเย็นด้วย",
    "lo": "ໃນວັນອາທິດຜ່ານມາ ເມືອງໄດ້ເປີດຫໍສະໝຸດແຫ່ງໃໝ່ຢູ່ໃຈກາງຕົວເມືອງ. "
    "ຫໍສະໝຸດແຫ່ງນີ້ມີປຶ້ມຫຼາຍກວ່າສອງໝື່ນຫົວ ແລະ ມີຫ້ອງສຳລັບເດັກນ້ອຍ. "
    "ຜູ້ອຳນວຍການກ່າວວ່າ ຖ້າມີຄົນມາໃຊ້ຫຼາຍກໍຈະເປີດໃນຕອນແລງນຳ.",
    "km": "កាលពីថ្ងៃអាទិត្យ សាលាក្រុងបានបើកបណ្ណាល័យថ្មីមួយនៅកណ្តាលទីក្រុង។ "
    "បណ្ណាល័យនេះមានសៀវភៅជាងពីរម៉ឺនក្បាល និងមានបន្ទប់សម្រាប់កុមារផងដែរ។ "
    "លោកនាយកបាននិយាយថា ប្រសិនបើមានអ្នកអានច្រើន គេនឹងបើកនៅពេលល្ងាចទៀត។",
    "my": "တနင်္ဂနွေနေ့က မြို့လယ်တွင် စာကြည့်တိုက်အသစ်တစ်ခု ဖွင့်လှစ်ခဲ့သည်။ "
    "ထိုစာကြည့်တိုက်တွင် စာအုပ်နှစ်သောင်းကျော်ရှိပြီး ကလေးများအတွက် သီးသန့်အခန်းလည်း ရှိသည်။ "
    "စာဖတ်သူများလာပါက ညနေပိုင်းတွင်လည်း ဖွင့်မည်ဟု တာဝန်ခံက ပြောသည်။",
    "bo": "གཟའ་ཉི་མའི་ཉིན་གྲོང་ཁྱེར་གྱི་དཀྱིལ་དུ་དཔེ་མཛོད་ཁང་གསར་པ་ཞིག་སྒོ་ཕྱེས། "
    "དེའི་ནང་དུ་དཔེ་དེབ་ཁྲི་གཉིས་ལྷག་ཡོད་ཅིང་། བྱིས་པ་ཚོའི་ཆེད་དུ་ཁང་མིག་ཅིག་ཀྱང་ཡོད། "
    "ཀློག་མཁན་མང་པོ་ཡོང་ན་དགོང་མོ་ཡང་སྒོ་འབྱེད་རྒྱུ་ཡིན་ཞེས་འགན་འཛིན་གྱིས་བཤད།",
    "el": "Την Κυριακή άνοιξε μια νέα βιβλιοθήκη στο κέντρο της πόλης· στα εγκαίνια ήρθαν πολλοί "
    "κάτοικοι. Έχει πάνω από είκοσι χιλιάδες βιβλία και μια αίθουσα για παιδιά. Θα μένει ανοιχτή "
    "και το βράδυ; Ο διευθυντής είπε ότι αυτό θα εξαρτηθεί από τους επισκέπτες.",
    "hy": "Կիրակի օրը քաղաքի կենտրոնում նոր գրադարան բացվեց։ Այնտեղ կա ավելի քան քսան հազար գիրք, "
    "ինչպես նաև սենյակ՝ երեխաների համար։ Արդյո՞ք այն բաց կլինի երեկոյան։ Տնօրենն ասաց, որ դա "
    "կախված է այցելուների թվից։",
    "ka": "კვირას ქალაქის ცენტრში ახალი ბიბლიოთეკა გაიხსნა. იქ ოცი ათასზე მეტი წიგნია, ბავშვებს "
    "კი ცალკე ოთახი აქვთ. დირექტორმა თქვა, რომ სამუშაო საათები მკითხველების რაოდენობაზე იქნება "
    "დამოკიდებული.",
    "am": "እሁድ ዕለት በከተማው መሃል አዲስ ቤተ መጻሕፍት ተከፈተ። በውስጡ ከሃያ ሺህ በላይ መጻሕፍት ያሉ ሲሆን፣ "
    "ለልጆችም የተለየ ክፍል ተዘጋጅቷል። የአንባቢዎች ቁጥር ከጨመረ ማታም ክፍት እንደሚሆን ኃላፊው ተናግረዋል።",
    "ko": "지난 일요일 시내 한가운데에 새 도서관이 문을 열었다. 이곳에는 2만 권이 넘는 책이 있고, "
    "어린이를 위한 방도 따로 마련되어 있다. 관장은 찾아오는 사람이 많아지면 저녁에도 운영할 "
    "계획이라고 말했다.",
    "vi": "Hôm Chủ nhật, một thư viện mới đã mở cửa ở trung tâm thành phố. Nơi đây có hơn hai mươi "
    "nghìn cuốn sách và một phòng đọc riêng cho trẻ em. Giám đốc cho biết nếu có nhiều bạn đọc "
    "thì thư viện sẽ phục vụ cả buổi tối.",
    "fi": "Kaupungin keskustassa avattiin sunnuntaina uusi kirjasto, jonka kokoelmissa on yli "
    "kaksikymmentätuhatta kirjaa. Lapsiperheille on järjestetty oma lukuhuoneensa. "
    "Kirjastotoimenjohtajan mukaan aukioloaikoja pidennetään, jos kävijämäärät kasvavat.",
    "tr": "Pazar günü şehir merkezinde yeni bir kütüphane açıldı. İçinde yirmi binden fazla kitap "
    "ve çocuklar için ayrı bir oda bulunuyor. Ankara'dan gelen müdür, ziyaretçi sayısı artarsa "
    "akşamları da hizmet verebileceklerini söyledi.",
    "cs": "V neděli 3. května se ve středu města otevřela nová knihovna. Má přes dvacet tisíc "
    "svazků a zvláštní místnost pro děti. Ředitel řekl, že pokud přijde dost čtenářů, zůstane ve "
    "čtvrtek otevřená i večer.",
}
# The identifier does not know these, or they have no code of two letters.
UNNAMED = {
    "Zulu": "NgeSonto kuvulwe umtapo wezincwadi omusha maphakathi nedolobha laseThekwini. "
    "Unezincwadi ezingaphezu kwezinkulungwane ezingamashumi amabili kanye negumbi lezingane. "
    "Umphathi uthe uzovulwa nakusihlwa uma abantu beza ngobuningi.",
    "Hausa": "A ranar Lahadi ne aka buɗe sabon ɗakin karatu a tsakiyar gari. Yana da littattafai "
    "fiye da dubu ashirin, kuma an ware wa yara wuri na musamman. Shugaban ya ce za a riƙa buɗe "
    "shi da yamma idan mutane suna zuwa da yawa.",
    "Maori": "I te Rātapu i whakatuwheratia he whare pukapuka hou ki waenganui o te tāone. He maha "
    "ngā pukapuka o roto, ā, he rūma anō mō ngā tamariki. I kī te kaiwhakahaere ka tuwhera hoki "
    "i te pō mēnā ka haere mai te tini o te tangata.",
    "Cebuano": "Niadtong Dominggo giablihan ang bag-ong librarya sa sentro sa siyudad. Aduna kini "
    "kapin sa baynte mil ka mga libro ug usa ka lawak alang sa mga bata. Matod sa tagdumala nga "
    "ablihan usab kini sa gabii kon daghan ang moanhi.",
}
# As forums, blogs and local news are written: without stops, in short lines, or much abbreviated.
UNTIDY = {
    "Arabic": "السلام عليكم ورحمة الله وبركاته\nاخواني عندي مشكله في السياره من اسبوع كل ما "
    "اشغلها الصبح تطلع صوت غريب وبعدين يروح الصوت لما تحمى المكينه وديتها للورشه "
    "وقالو لي لازم تغير السير بس انا مو مقتنع لاني غيرته قبل شهرين\nياليت اللي عنده "
    "خبره يفيدني وجزاكم الله خير",
    "Korean": "안녕하세요~ 오늘은 주말에 다녀온\n강릉 여행 후기를 올려볼게요 ㅎㅎ\n\n"
    "아침 일찍 KTX 타고 출발했는데\n두 시간도 안 걸리더라구요!\n\n"
    "도착하자마자 순두부 먹으러 갔는데\n줄이 너무 길어서 "
    "ㅠㅠ\n한 시간이나 기다렸어요\n\n그래도 맛은 정말 최고였답니다",
    "Thai": "เมื่อวันที่ 12 ม.ค. 2566 พ.ต.อ.สมชาย ใจดี ผกก.สภ.เมืองขอนแก่น เปิดเผยว่า "
    "เมื่อเวลา 02.30 น. ได้รับแจ้งเหตุรถกระบะชนเสาไฟฟ้า บริเวณ ถ.มิตรภาพ ต.ในเมือง "
    "อ.เมือง จ.ขอนแก่น จึงรุดไปตรวจสอบพร้อมหน่วยกู้ภัย พบผู้บาดเจ็บ 2 ราย",
    "Xhosa": "Umphathiswa wezeMpilo eMpuma Koloni uthe izibhedlele zaseMthatha naseGqeberha "
    "ziza kufumana iiambulensi ezintsha ezixabisa izigidi ezingama-R45. Ngokwengxelo "
    "yeSebe, iikontraka zokuthengwa kwezixhobo ziza kuphandwa yiSIU ngaphambi "
    "kokuphela kukaDisemba.",
}
